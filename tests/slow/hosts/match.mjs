// Reads [{host, files, paths}] and prints, for each path, the host's own [status, target] or null.
import fs from "node:fs";
import { parseAllRedirects } from "@netlify/redirect-parser";
import { getTransformedRoutes } from "@vercel/routing-utils";
import redirector from "netlify-redirector";

async function netlify(files, paths) {
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(name, text);
  const { redirects } = await parseAllRedirects({
    redirectsFiles: ["_redirects"],
    netlifyConfigPath: "netlify.toml",
  });
  const rules = redirects.map(({ from, query, ...rule }) => ({ ...rule, origin: from, params: query }));
  const matcher = await redirector.parseJSON(JSON.stringify(rules), {});
  const request = { scheme: "https", host: "example.org", query: "", getHeader: () => "", getCookie: () => "" };
  return paths.map((path) => {
    const match = matcher.match({ ...request, path });
    return match ? [match.status, match.to] : null;
  });
}

function vercel(files, paths) {
  const { routes, error } = getTransformedRoutes(JSON.parse(files["vercel.json"]));
  if (error) throw new Error(`${error.message} in ${files["vercel.json"]}`);
  return paths.map((path) => {
    for (const route of routes) {
      const match = route.status && !route.has && new RegExp(route.src).exec(path);
      if (match) return [route.status, route.headers.Location.replace(/\$(\d+)/g, (_, n) => match[n] ?? "")];
    }
    return null;
  });
}

const answers = [];
for (const { host, files, paths } of JSON.parse(fs.readFileSync(0, "utf8"))) {
  answers.push(await { netlify, vercel }[host](files, paths));
}
fs.writeFileSync("answers.json", JSON.stringify(answers));
