export const EXIT_CODES = {
  success: 0,
  failed: 1,
  badInput: 2,
  notFound: 3,
  busy: 4,
  unreachable: 5,
  accessDenied: 6,
  incomplete: 7,
  differencesFound: 8,
} as const;
