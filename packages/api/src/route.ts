import type { z } from 'zod';

/**
 * One operation of the HTTP API. The keys of `input` that appear in `path` are path parameters. The other keys are
 * query parameters for GET and DELETE, and fields of the JSON body for POST and PUT.
 */
export interface Route<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType | string = z.ZodType | string,
> {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  summary: string;
  input: Input;
  /** The schema of a JSON response, or the content type of any other response. */
  output: Output;
  /** The success status. Defaults to 200. */
  status?: number;
  /** Descriptions of the additional statuses whose response body is `output`. */
  otherStatuses?: Record<number, string>;
  /** The body is multipart and may have any file fields. `input` comes from the query or the non-file fields. */
  multipart?: true;
  /** The route requires no authentication. */
  isPublic?: true;
}

export type JsonRoute = Route<z.ZodObject, z.ZodType>;

/** Returns `route` unchanged, with its input and output types inferred. */
export const defineRoute = <Input extends z.ZodObject, Output extends z.ZodType | string>(
  route: Route<Input, Output>,
) => route;

export const listPathParameters = ({ path }: Route) => [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => name);

/** Returns true if the inputs that are not path parameters go in the query string instead of a JSON body. */
export const hasQueryInput = ({ method, multipart }: Route) =>
  method === 'GET' || method === 'DELETE' || multipart === true;
