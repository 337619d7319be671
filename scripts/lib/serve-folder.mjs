// Serves the current folder on loopback, and prints its address.
import { readFile } from "node:fs";
import { createServer } from "node:http";
import { URL } from "node:url";

const server = createServer((request, response) => {
  const { pathname, search } = new URL(request.url, "http://127.0.0.1");
  // GitHub redirects every download of a release.
  if (pathname.includes("/releases/") && !search) {
    response.writeHead(302, { location: `${pathname}?moved` }).end();
  } else {
    readFile(`.${pathname}`, (error, content) => response.writeHead(error ? 404 : 200).end(content));
  }
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
