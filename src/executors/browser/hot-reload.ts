// What a development server and its own script in a page say to each other. It is no part of the app.
import { type Header, headerOf } from "./exchanges.js";

/** Vite's, which Nuxt, SvelteKit and Astro use too. */
const PROTOCOL = /^vite-/;
/** Those of Next, webpack, Rspack, LiveReload and Browsersync. */
const PATH = /\/(?:_next\/(?:webpack-)?hmr|__webpack_hmr|sockjs-node|rsbuild-hmr|livereload|browser-sync)(?:\/|$)/;

/** A connection that tells of changed files. */
export const isHotReload = (url: string, requestHeaders: readonly Header[]): boolean =>
  PROTOCOL.test(headerOf(requestHeaders, "sec-websocket-protocol") ?? "") || PATH.test(new URL(url).pathname);

/** The overlay for errors asks for the source of each frame, which takes a server longer than the page does. */
export const isForOverlay = (url: string): boolean => /\/__nextjs_original-stack-frames?$/.test(new URL(url).pathname);
