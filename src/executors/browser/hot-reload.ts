// The connections by which a development server tells a page of changed files. They are no part of the app.
import { type Header, headerOf } from "./exchanges.js";

/** Vite's, which Nuxt, SvelteKit and Astro use too. */
const PROTOCOL = /^vite-/;
/** Those of Next, webpack, Rspack, LiveReload and Browsersync. */
const PATH = /\/(?:_next\/(?:webpack-)?hmr|__webpack_hmr|sockjs-node|rsbuild-hmr|livereload|browser-sync)(?:\/|$)/;

export const isHotReload = (url: string, requestHeaders: readonly Header[]): boolean =>
  PROTOCOL.test(headerOf(requestHeaders, "sec-websocket-protocol") ?? "") || PATH.test(new URL(url).pathname);
