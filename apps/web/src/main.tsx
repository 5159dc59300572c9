import "@fontsource-variable/inter/wght.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { HashRouter } from "react-router";
import { createSession, SessionContext } from "./api/session.ts";
import { App } from "./shell/app.tsx";
import "./styles.css";
import { Clock } from "./ui/when.tsx";

const session = createSession();

createRoot(document.getElementById("root")!).render(
  <SessionContext value={session}>
    <QueryClientProvider client={session.queries}>
      {/* Fields are bound to the address, and would lose their caret if it changed in a transition. */}
      <HashRouter useTransitions={false}>
        <Clock>
          <App />
        </Clock>
      </HashRouter>
    </QueryClientProvider>
  </SessionContext>,
);
