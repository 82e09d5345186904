import { Button } from '@mantine/core';
import { Download } from 'lucide-react';

export function DownloadButton({ href, children }: { href: string; children: string }) {
  return (
    <Button component="a" href={href} download variant="default" leftSection={<Download size={14} />}>
      {children}
    </Button>
  );
}
