import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    // The oldest browser versions that support light-dark(), which the style sheets use untranspiled.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    // The content security policy blocks fonts in data URLs.
    assetsInlineLimit: 0,
    // Ignore the libraries' "use client" directives, which apply only to server-side rendering.
    rolldownOptions: {
      onLog: (level, log, defaultHandler) => log.code === 'MODULE_LEVEL_DIRECTIVE' || defaultHandler(level, log),
    },
  },
  server: { proxy: { '/api': { target: `http://127.0.0.1:${process.env.FS_PORT ?? 8080}`, changeOrigin: false } } },
});
