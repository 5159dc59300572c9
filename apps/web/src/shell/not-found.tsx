import { SearchX } from "lucide-react";
import { Link } from "react-router";
import { Empty } from "../ui/empty.tsx";
import { PageHead } from "../ui/page-head.tsx";

export function NotFound({ what, children }: { what: string; children?: string }) {
  const back = (
    <Link className="button" to="/">
      Go to the overview
    </Link>
  );
  return (
    <>
      <PageHead title="Not found" />
      <div className="panel">
        <Empty icon={SearchX} title={`There is no such ${what}`} action={back}>
          {children}
        </Empty>
      </div>
    </>
  );
}
