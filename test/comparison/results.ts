import { waitUntil } from '../support/stack.ts';

/** Polls `route` while it responds with 202, and returns the body of the 200 response. */
export const waitForComputedResult = (stack, route, input) =>
  waitUntil(async () => {
    const response = await stack.client.fetch(route, input);
    await response.body.cancel();
    return response.status === 200 && stack.call(route, input);
  });

export const formatFileChanges = ({ items }) => items.map(({ change, path }) => `${change} ${path}`);
