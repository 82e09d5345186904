import { type CSSVariablesResolver, createTheme } from '@mantine/core';

const EXTRA_SMALL_SIZE_DEFAULTS = { defaultProps: { size: 'xs' } };

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: { light: 7, dark: 7 },
  defaultRadius: 'sm',
  cursorType: 'pointer',
  respectReducedMotion: true,
  fontFamily: '"Inter Variable", system-ui, sans-serif',
  fontFamilyMonospace: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSizes: { xs: '0.78rem', sm: '0.8125rem', md: '0.8125rem', lg: '1rem', xl: '1.25rem' },
  headings: { fontWeight: '600', sizes: { h1: { fontSize: '1.2rem' }, h2: { fontSize: '0.9rem' } } },
  colors: {
    dark: [
      '#d5d8de',
      '#b6bac3',
      '#969ca8',
      '#6b717d',
      '#363a43',
      '#2c2f37',
      '#22252b',
      '#191b20',
      '#15171b',
      '#101114',
    ],
  },
  components: {
    Autocomplete: EXTRA_SMALL_SIZE_DEFAULTS,
    Button: EXTRA_SMALL_SIZE_DEFAULTS,
    Checkbox: EXTRA_SMALL_SIZE_DEFAULTS,
    SegmentedControl: EXTRA_SMALL_SIZE_DEFAULTS,
    Select: EXTRA_SMALL_SIZE_DEFAULTS,
    Switch: EXTRA_SMALL_SIZE_DEFAULTS,
    Textarea: EXTRA_SMALL_SIZE_DEFAULTS,
    TextInput: EXTRA_SMALL_SIZE_DEFAULTS,
    Badge: { defaultProps: { size: 'sm', variant: 'light', radius: 'sm', tt: 'none', fw: 600, fz: 11, flex: 'none' } },
    Table: { defaultProps: { verticalSpacing: 6, highlightOnHover: true } },
  },
});

/** Overrides Mantine colors that have too little contrast at this font size or are too bright in the dark theme. */
export const resolveCssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--mantine-color-dimmed': '#656d78',
    '--mantine-color-placeholder': '#767e89',
    '--mantine-color-green-light-color': '#1a6b30',
    '--mantine-color-yellow-light-color': '#8a5200',
  },
  dark: {
    '--mantine-color-placeholder': '#858b97',
    '--mantine-color-gray-light': '#363a43',
    '--mantine-color-red-light': '#432125',
  },
});
