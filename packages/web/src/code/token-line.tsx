import { Link } from 'react-router';
import { getCodeUrl } from '../urls.ts';
import type { FunctionScope } from './function-scope.ts';
import type { Token } from './highlight.ts';

interface Props {
  tokens: Token[];
  /** The functions that identifiers can link to. Without it, no token is a link. */
  scope?: FunctionScope | undefined;
  /** The indexes of the tokens to highlight. */
  highlightedIndexes?: Set<number> | undefined;
}

/** Renders one line of tokens. A function identifier becomes a link that shows the function's display name. */
export function TokenLine({ tokens, scope, highlightedIndexes }: Props) {
  return tokens.map(({ text, className }, index) => {
    const linkedFunction = /string|comment|propertyName/.test(className) ? undefined : scope?.functionsByName.get(text);
    if (!className && !linkedFunction && !highlightedIndexes?.has(index)) return text;
    const Tag = highlightedIndexes?.has(index) ? 'mark' : 'span';
    return (
      <Tag key={index} className={className}>
        {scope && linkedFunction ? (
          <Link to={getCodeUrl(scope.analysisId, linkedFunction.address)} title={linkedFunction.note ?? undefined}>
            {linkedFunction.name === linkedFunction.original_name ? text : linkedFunction.name}
          </Link>
        ) : (
          text
        )}
      </Tag>
    );
  });
}
