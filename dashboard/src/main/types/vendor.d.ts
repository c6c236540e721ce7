// The server takes these files from WebJars. Their types come from the same versions on npm.

declare module "*/vendor/lit-html/lit-html.js" {
  export * from "lit-html";
}

declare module "*/vendor/lit-html/directives/keyed.js" {
  export * from "lit-html/directives/keyed.js";
}

declare module "*/vendor/lit-html/directives/live.js" {
  export * from "lit-html/directives/live.js";
}

declare module "*/vendor/lit-html/directives/repeat.js" {
  export * from "lit-html/directives/repeat.js";
}

declare module "*/vendor/uplot/dist/uPlot.esm.js" {
  import uPlot from "uplot";
  export default uPlot;
}
