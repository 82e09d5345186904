import type { z } from 'zod';
import { errorResponseSchema, MAX_PAGE_SIZE, type Page } from './fields.ts';
import { hasQueryInput, type JsonRoute, listPathParameters, type Route } from './route.ts';
import { routes } from './routes/index.ts';

type Routes = typeof routes;
export type RouteName = keyof Routes;
export type RouteInput<Name extends RouteName> = z.input<Routes[Name]['input']>;
export type RouteOutput<Name extends RouteName> = Routes[Name] extends JsonRoute
  ? z.output<Routes[Name]['output']>
  : never;

type PageItem<Name extends RouteName> = RouteOutput<Name> extends Page<infer Item> ? Item : never;

/** An HTTP response with an error status. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Parses an error response. The code is `http_error` if `body` is not a Firmstack error, such as a proxy's page. */
  static fromResponse(status: number, body: string): ApiError {
    try {
      const { code, message } = errorResponseSchema.parse(JSON.parse(body)).error;
      return new ApiError(status, code, message);
    } catch {
      return new ApiError(status, 'http_error', `The server responded with status ${status}.`);
    }
  }
}

interface ClientOptions {
  /** For example `http://127.0.0.1:8080`. In a browser, an empty string selects the page's origin. */
  baseUrl: string;
  token?: string | undefined;
}

/** The typed HTTP client of the web UI and the CLI. It runs in browsers and in Node. */
export class Client {
  readonly baseUrl: string;
  readonly headers: Record<string, string>;

  constructor({ baseUrl, token }: ClientOptions) {
    this.baseUrl = baseUrl.replace(/\/+$/, '');
    this.headers = token ? { authorization: `Bearer ${token}` } : {};
  }

  buildUrl<Name extends RouteName>(name: Name, input: RouteInput<Name>): string {
    return this.#buildRequest(routes[name], input).url;
  }

  /** Returns the parsed JSON body of the response. Throws an `ApiError` if the status is not 2xx. */
  async call<Name extends RouteName>(
    name: Name,
    input: RouteInput<Name>,
    init?: RequestInit,
  ): Promise<RouteOutput<Name>> {
    const response = await this.fetch(name, input, init);
    return (await response.json()) as RouteOutput<Name>;
  }

  /** Returns the response with its body unread. Throws an `ApiError` if the status is not 2xx. */
  async fetch<Name extends RouteName>(name: Name, input: RouteInput<Name>, init: RequestInit = {}): Promise<Response> {
    const route: Route = routes[name];
    const { url, body } = this.#buildRequest(route, input);
    const headers = new Headers(init.headers);
    for (const [header, value] of Object.entries(this.headers)) headers.set(header, value);
    if (body) headers.set('content-type', 'application/json');
    const response = await fetch(url, { method: route.method, body, ...init, headers });
    if (response.ok) return response;
    throw ApiError.fromResponse(response.status, await response.text().catch(() => ''));
  }

  /** Yields the items of all pages of a paginated route. */
  async *iterateItems<Name extends RouteName>(name: Name, input: RouteInput<Name>): AsyncGenerator<PageItem<Name>> {
    let cursor: string | null | undefined;
    while (cursor !== null) {
      const page = (await this.call(name, { limit: MAX_PAGE_SIZE, ...input, cursor })) as Page<PageItem<Name>>;
      // A pending result has no items, and the caller must not mistake it for an empty list.
      if (page.state === 'pending') {
        throw new ApiError(202, 'not_ready', `The result of ${name} is still being computed. Retry the request later.`);
      }
      yield* page.items;
      cursor = page.next;
    }
  }

  #buildRequest(route: Route, input: object): { url: string; body?: string } {
    const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
    let path = route.path;
    for (const name of listPathParameters(route)) {
      path = path.replace(`{${name}}`, encodeURIComponent(fields.get(name)));
      fields.delete(name);
    }
    if (!hasQueryInput(route)) return { url: this.baseUrl + path, body: JSON.stringify(Object.fromEntries(fields)) };
    const queryEntries = [...fields].flatMap(([key, value]) =>
      [value].flat().map((element): [string, string] => [key, String(element)]),
    );
    return { url: `${this.baseUrl}${path}${queryEntries.length > 0 ? `?${new URLSearchParams(queryEntries)}` : ''}` };
  }
}
