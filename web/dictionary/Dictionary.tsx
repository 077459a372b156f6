import { Route, Switch } from "wouter";
import { Contents } from "./Contents.js";
import { EntryPage } from "./EntryPage.js";
import "./dictionary.css";

export default function Dictionary() {
  return (
    <div className="dictionary">
      <Switch>
        <Route path="/:name">{({ name }) => <EntryPage key={name} name={name} />}</Route>
        <Route component={Contents} />
      </Switch>
    </div>
  );
}
