const MAX_NAME_LENGTH = 64;

/** Words that some YAML readers take for a boolean or for null. */
const YAML_KEYWORDS = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

export const DESCRIPTION_PLACEHOLDER = "Say what this skill does and when an agent should use it.";

/** Why a new skill cannot have this name, if it cannot. */
export function nameProblem(name: string): string | undefined {
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(name)) {
    return "Use lowercase letters and digits, with single hyphens between words.";
  }
  return name.length > MAX_NAME_LENGTH ? `Use at most ${MAX_NAME_LENGTH} characters.` : undefined;
}

export function skillTemplate(name: string): string {
  const needsQuotes = /^\d/.test(name) || YAML_KEYWORDS.includes(name);
  const title = name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
  return [
    "---",
    `name: ${needsQuotes ? `"${name}"` : name}`,
    `description: ${DESCRIPTION_PLACEHOLDER}`,
    "---",
    "",
    `# ${title}`,
    "",
    "Write the steps that the agent should follow.",
    "",
  ].join("\n");
}
