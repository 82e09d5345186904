/** Sets the document title. React hoists `<title>` into `<head>`. */
export function PageTitle({ children }: { children: string }) {
  return <title>{`${children} · Firmstack`}</title>;
}
