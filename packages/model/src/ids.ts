/** Returns true if `text` is a UUID of any version, as opposed to a name or a hash. */
export const isUuid = (text: string) => /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
