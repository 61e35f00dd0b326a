import "../styles/base.css";
import "../styles/playground.css";
import "../styles/stacked.css";
import { readEmbedding } from "../playground/embedding";
import { Playground } from "../playground/Playground";
import { startLab } from "../playground/start";
import { mountPage } from "../run/mount";

void mountPage(async (catalogue) => {
  const hidden = readEmbedding();
  return <Playground lab={await startLab(catalogue, hidden !== null)} hidden={hidden} />;
});
