// Sends each line of standard input as a post: node collector.js HOST:PORT STREAM
// It needs only the protos. It does not reconnect: after an error, send the same lines again, which is harmless.
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { credentials, loadPackageDefinition } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";

const [address, stream] = process.argv.slice(2);
if (!stream) {
  console.error("usage: node collector.js HOST:PORT STREAM");
  process.exit(2);
}

const protos = loadSync(["crisiswire/v1/ingest.proto", "crisiswire/v1/summary.proto"], {
  includeDirs: [join(import.meta.dirname, "../../proto")],
  enums: String,
  defaults: true,
});
const { IngestService, SummaryService } = loadPackageDefinition(protos).crisiswire.v1;
const connect = (Service) => new Service(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });

async function* requests() {
  for await (const text of createInterface({ input: process.stdin })) {
    if (text.trim()) yield { stream, posts: [{ text }] };
  }
}

// Answers are read while posts are sent: the server stops reading from a client that does not.
async function count(responses) {
  const outcomes = {};
  for await (const { results } of responses) {
    for (const { outcome, reason } of results) {
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      if (outcome === "OUTCOME_REJECTED") console.error(`rejected: ${reason}`);
    }
  }
  return outcomes;
}

try {
  console.log(JSON.stringify(await pipeline(requests, connect(IngestService).classifyAndIngest(), count)));
  for await (const { summary } of connect(SummaryService).getSummary({ stream, maxItems: 5 })) {
    for (const item of summary.items) console.log(item.text);
  }
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
