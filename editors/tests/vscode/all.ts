// One process for all the tests, so that they share the packed extension, code-server and the browser's cache.
import "./completion.test";
import "./authoring.test";
import "./editing.test";
import "./extension.test";
import "./houseRules.test";
import "./plugins.test";
import "./refactoring.test";
import "./skillsView.test";
import "./undo.test";
