import { hasQueryInput, type Route, routes } from '@firmstack/api';
import { MiB } from '@firmstack/model';
import express, { type Express, type Request, type RequestHandler, type Response } from 'express';
import type { z } from 'zod';
import type { AccessControl } from './access.ts';
import { createBadRequestError } from './errors.ts';
import { sendContinue } from './server.ts';

export interface HttpExchange {
  request: Request;
  response: Response;
}

/** A handler returns the body of a JSON response, and writes any other response itself. */
type Handler<R extends Route> = (
  input: z.output<R['input']>,
  exchange: HttpExchange,
) => Promise<R['output'] extends z.ZodType ? z.input<R['output']> : void>;

export type Handlers<Routes extends Record<string, Route>> = { [Name in keyof Routes]: Handler<Routes[Name]> };

const MAX_JSON_BYTES = 16 * MiB;

/**
 * Accepts any content type, because `curl -d` does not declare JSON. The origin check rejects forged form submissions.
 */
const parseJson = express.json({ limit: MAX_JSON_BYTES, type: () => true });

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw createBadRequestError(
    `${parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')}.`,
  );
}

export function mountRoutes(app: Express, access: AccessControl, handlers: Handlers<typeof routes>): void {
  for (const [name, handler] of Object.entries(handlers)) {
    const route: Route = routes[name as keyof typeof routes];
    const authorizeAndParseBody: RequestHandler = async (request, response, next) => {
      if (!route.isPublic) await access.authorize(request);
      if (hasQueryInput(route)) return next();
      sendContinue(request, response);
      parseJson(request, response, next);
    };
    const callHandler: RequestHandler = async (request, response) => {
      const input = parseInput(route.input, { ...request.query, ...request.body, ...request.params });
      response.status(route.status ?? 200).set('cache-control', 'no-store');
      const output = await (handler as Handler<Route>)(input, { request, response });
      if (typeof route.output !== 'string') response.json(output);
    };
    const method = route.method.toLowerCase() as Lowercase<Route['method']>;
    app[method](route.path.replace(/\{(\w+)\}/g, ':$1'), authorizeAndParseBody, callHandler);
  }
}
