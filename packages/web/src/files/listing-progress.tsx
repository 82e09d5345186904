import { formatCount } from '../format.ts';

export function ListingProgress({ entryCount }: { entryCount: number }) {
  return <div className="caption footer numeric">Listing, {formatCount(entryCount)} so far</div>;
}
