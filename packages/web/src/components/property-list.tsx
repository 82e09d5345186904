import type { ReactNode } from 'react';

/** A list of name-value pairs. Pairs with a falsy value are omitted. */
export function PropertyList({ properties }: { properties: Record<string, ReactNode> }) {
  return (
    <dl className="property-list">
      {Object.entries(properties).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt className="text-dimmed">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
