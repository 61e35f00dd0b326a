import "../styles/base.css";
import "../lessons/text.css";
import { render } from "preact";
import { Header } from "../ui/Header";

render(<Header />, document.getElementById("header") as HTMLElement);
