import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

/** A warning that the adjacent content is incomplete or approximate. */
export function WarningNote({ children }: { children: ReactNode }) {
  return (
    <div role="note" className="caption">
      <TriangleAlert size={14} className="text-warning" style={{ flex: 'none' }} />
      <span className="text-warning wrap-anywhere">{children}</span>
    </div>
  );
}
