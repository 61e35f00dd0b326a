import "../styles/base.css";
import "../lessons/text.css";
import "../lessons/navigation.css";
import "../lessons/figures.css";
import "../lessons/boards.css";
import "../lessons/graphs.css";
import "../lessons/working.css";
import { render } from "preact";
import { Figure } from "../lessons/Figure";
import { Question } from "../lessons/Question";
import { typesetWithin } from "../lessons/Text";
import { Header } from "../ui/Header";

const all = (selector: string) => document.querySelectorAll<HTMLElement>(selector);
const within = (parent: ParentNode, selector: string) => parent.querySelector(selector) as HTMLElement;

const lesson = within(document, ".lesson");
render(<Header current="Lessons" />, within(document, "#header"));
typesetWithin(lesson);

for (const figure of all(".figure")) {
  const { number, knobs = "[]" } = figure.dataset;
  const path = `/lessons/${lesson.dataset.name}/figures/${number}`;
  render(<Figure path={path} knobs={JSON.parse(knobs)} />, within(figure, ".figure-frame"));
}

for (const question of all(".question")) {
  const reveal = () => within(question, ".reveal").removeAttribute("hidden");
  render(<Question {...JSON.parse(question.dataset.asked ?? "")} onReveal={reveal} />, within(question, ".guess"));
}
