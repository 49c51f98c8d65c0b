import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

/**
 * A model on loopback that asks for each of `calls` in turn, and then says that it is done.
 * `record` is given every request, before it is answered.
 */
export async function startMockModel(agent, calls, record) {
  let turns = 0;
  const server = createServer(async (request, response) => {
    const path = request.url.split("?")[0];
    const body = JSON.parse((await text(request)) || "{}");
    const isTurn = request.method === "POST" && agent.isTurn(path, body);
    record({ path, isTurn, body });
    if (!isTurn) return response.writeHead(404).end();
    const events = agent.reply(`mock_${turns}`, calls[turns++]);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frameOf).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, turns: () => turns };
}

function frameOf(event) {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}
