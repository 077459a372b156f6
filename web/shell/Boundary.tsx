import { Component, type ReactNode } from "react";
import { useLocation } from "wouter";
import { Failure } from "../design/states.js";

class Catcher extends Component<{ path: string; children: ReactNode }> {
  override state: { error: Error | null } = { error: null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override componentDidUpdate(earlier: { path: string }) {
    if (this.state.error && earlier.path !== this.props.path) {
      this.setState({ error: null });
    }
  }

  override render() {
    const { error } = this.state;
    if (!error) {
      return this.props.children;
    }
    return (
      <div className="page">
        <Failure error={error} onRetry={() => location.reload()} />
      </div>
    );
  }
}

/** After an upgrade, the scripts that an open page still wants are gone. Loading it again helps. */
export function Boundary({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  return <Catcher path={path}>{children}</Catcher>;
}
