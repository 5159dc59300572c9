import { useEffect, type ReactNode } from "react";

interface PageHeadProps {
  title: string;
  badge?: ReactNode;
  hint?: ReactNode;
  /** Controls, shown opposite the title. */
  children?: ReactNode;
}

export function PageHead({ title, badge, hint, children }: PageHeadProps) {
  useEffect(() => {
    document.title = `${title} · lancegc`;
  }, [title]);
  return (
    <div className="page-head">
      <div>
        <div className="row">
          <h1>{title}</h1>
          {badge}
        </div>
        {hint && <p className="muted small wrap">{hint}</p>}
      </div>
      {children && <div className="row">{children}</div>}
    </div>
  );
}
