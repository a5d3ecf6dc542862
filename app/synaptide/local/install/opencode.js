// Written by `synaptide init`. It passes OpenCode's events to `synaptide hook`, in the form that Claude Code's have.
import { spawnSync } from "node:child_process";

const PROGRAM = ["synaptide"];
const MAY_BE_REFUSED = new Set(["bash", "edit", "multiedit", "write", "patch", "apply_patch"]);

export const Synaptide = async ({ client, directory }) => {
  const parents = new Map();
  const started = new Set();
  const replies = new Map();
  const asked = new Set();

  function hook(name, session, fields = {}) {
    const parent = parents.get(session);
    const who = parent ? { session_id: parent, agent_id: session } : { session_id: session };
    const input = JSON.stringify({ hook_event_name: name, cwd: directory, ...who, ...fields });
    const words = [...PROGRAM.slice(1), "hook", "--agent", "opencode"];
    const { stdout } = spawnSync(PROGRAM[0], words, { input, cwd: directory, encoding: "utf8", timeout: 10000 });
    const reply = stdout?.trim() ? JSON.parse(stdout).hookSpecificOutput : {};
    return reply.additionalContext ?? reply.permissionDecisionReason ?? "";
  }

  function atTheStop(session) {
    const fields = { last_assistant_message: replies.get(session), stop_hook_active: asked.delete(session) };
    const text = hook("Stop", session, fields);
    if (!text) return;
    asked.add(session);
    return client.session.promptAsync({ path: { id: session }, body: { parts: [{ type: "text", text }] } });
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const isSubagent = parents.has(sessionID);
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n");
      let text = started.has(sessionID) ? "" : hook(isSubagent ? "SubagentStart" : "SessionStart", sessionID);
      started.add(sessionID);
      if (!isSubagent) text += hook("UserPromptSubmit", sessionID, { prompt });
      const id = `${parts.at(-1)?.id}s`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      if (!MAY_BE_REFUSED.has(tool)) return;
      const reason = hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (reason) throw new Error(reason);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const exit = output.metadata?.exit;
      const response = exit ? { exit, output: output.output } : { exit };
      const text = hook("PostToolUse", sessionID, { tool_name: tool, tool_input: args, tool_response: response });
      if (text) output.output += `\n\n${text}`;
    },
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      replies.set(sessionID, text);
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      if (type === "session.compacted") hook("PostCompact", properties.sessionID);
      if (type === "session.idle" && !parents.has(properties.sessionID)) await atTheStop(properties.sessionID);
    },
  };
};
