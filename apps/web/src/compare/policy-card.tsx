import type { ListedPolicy, PolicyDocument } from "@lancegc/api/contract";
import { Download } from "lucide-react";
import { decodePolicy, documentOf, downloadPolicy, encodePolicy } from "../policy/policy-choice.ts";
import { PolicyPicker } from "../policy/policy-picker.tsx";
import { AddRule, RuleEditor } from "../policy/rule-editor.tsx";
import { Notice } from "../ui/notice.tsx";
import { Panel } from "../ui/panel.tsx";
import { SideName, type Side } from "./sides.tsx";

interface PolicyCardProps {
  side: Side;
  /** As in the address. */
  value: string;
  listed: readonly ListedPolicy[];
  onChange: (value: string) => void;
}

export function PolicyCard({ side, value, listed, onChange }: PolicyCardProps) {
  const choice = decodePolicy(value);
  const policy = documentOf(choice, listed);
  const editable = listed.find(({ name }) => name === choice)?.editable ?? true;
  const editRules = (rules: PolicyDocument["rules"]) => {
    // Runs record a policy by its name, so other rules must not go by a known one. Nor by its description.
    const described = typeof choice === "string" || policy?.description !== undefined;
    onChange(encodePolicy({ name: `${policy?.name}${described ? "-edited" : ""}`, rules }));
  };
  const actions = (
    <>
      <PolicyPicker label={`Policy ${side.letter}`} value={value} listed={listed} onChange={onChange} />
      <button
        className="button icon"
        aria-label="Download as a policy file"
        title="Download as a policy file"
        disabled={!policy}
        onClick={() => policy && downloadPolicy(policy)}
      >
        <Download />
      </button>
    </>
  );
  return (
    <Panel
      title={<SideName side={side}>{side.key === "a" ? "Baseline" : "Candidate"}</SideName>}
      actions={actions}
      flush
    >
      {!policy && (
        <Notice
          tone="bad"
          title={
            choice === undefined ? "The policy in this link is damaged" : "This server has no such policy"
          }
        >
          Choose one from the list.
        </Notice>
      )}
      {policy && !editable && (
        <Notice tone="info" title="This policy has a custom rule">
          It can be compared and used, and is edited in its file.
        </Notice>
      )}
      {policy && editable && (
        <>
          <RuleEditor rules={policy.rules} onChange={editRules} />
          {typeof choice === "object" && (
            <label className="rule">
              <span className="muted">Name</span>
              <input
                className="input"
                value={choice.name}
                maxLength={200}
                spellCheck={false}
                onChange={(event) =>
                  onChange(encodePolicy({ name: event.target.value, rules: choice.rules }))
                }
              />
            </label>
          )}
          <AddRule rules={policy.rules} onChange={editRules} />
        </>
      )}
    </Panel>
  );
}
