import { Component, type ReactNode } from "react";
import { Notice } from "../ui/notice.tsx";

/** A view that throws leaves the navigation standing, and says what happened. */
export class CrashGuard extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { message: String(error) };
  }

  override render() {
    if (this.state.message === undefined) return this.props.children;
    const reload = (
      <button className="button" onClick={() => location.reload()}>
        Reload
      </button>
    );
    return (
      <Notice tone="bad" title="This view could not be shown" action={reload}>
        {this.state.message}
      </Notice>
    );
  }
}
