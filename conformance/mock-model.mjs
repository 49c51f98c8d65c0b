import { once } from "node:events";
import { createServer } from "node:http";

/** A model on loopback that asks for each of `commands` in turn, and then says that it is done. */
export async function startMockModel(agent, commands) {
  let turns = 0;
  const server = createServer(async (request, response) => {
    await once(request.resume(), "end");
    if (request.method !== "POST" || !agent.isTurn(request.url.split("?")[0]))
      return response.writeHead(404).end();
    const events = agent.reply(`mock_${turns}`, commands[turns++]);
    const frame = (event) =>
      `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
    response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frame).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, turns: () => turns };
}
