// Prints each call in a TypeScript project with the function that the checker finds for it. calls.py describes the lines.
const ts = require("typescript");

const top = process.argv[2];
const { config } = ts.readConfigFile(`${top}/tsconfig.json`, ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, top);
const paths = ts.sys.readDirectory(top, [".ts", ".tsx"], ["**/node_modules"]);
const resolution = { module: ts.ModuleKind.ESNext, moduleResolution: ts.ModuleResolutionKind.Bundler };
const program = ts.createProgram(paths, { ...options, ...resolution, target: ts.ScriptTarget.ESNext });
const checker = program.getTypeChecker();

function place(node) {
  const file = node.getSourceFile();
  return `${file.fileName}\t${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

/** Returns the functions that a name is declared as. Of overloads, the one with a body counts. */
function functionsOf(symbol, call) {
  const declarations = symbol.declarations.flatMap((each) =>
    ts.isClassDeclaration(each) ? (checker.getResolvedSignature(call)?.declaration ?? []) : each,
  );
  const holdsAFunction = (each) => !ts.isParameter(each) && each.initializer && ts.isFunctionLike(each.initializer);
  const functions = declarations.filter((each) => ts.isFunctionLike(each) || holdsAFunction(each));
  return functions.some((each) => each.body) ? functions.filter((each) => each.body) : functions;
}

function symbolOf(name) {
  const symbol = checker.getSymbolAtLocation(name);
  return symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** For `A.f()` with `const A: T = freeze({ f() {} })`, returns that method, and not its signature in `T`. */
function methodOfAConstant(callee) {
  if (!ts.isPropertyAccessExpression(callee) || !ts.isIdentifier(callee.expression)) return undefined;
  const value = symbolOf(callee.expression)?.valueDeclaration?.initializer;
  const object = value && ts.isCallExpression(value) ? value.arguments[0] : value;
  return object?.properties?.find((each) => ts.isMethodDeclaration(each) && each.name.getText() === callee.name.text);
}

function printCalls(node) {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node);
  if (isCall || ts.isJsxOpeningLikeElement(node)) {
    const callee = node.tag ?? node.tagName ?? node.expression;
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    if (ts.isMemberName(name) || name.kind === ts.SyntaxKind.SuperKeyword) {
      const method = methodOfAConstant(callee);
      const symbol = method ? { declarations: [method] } : symbolOf(name);
      const site = `${place(name)}\t${name.getText()}`;
      if (!symbol?.declarations) console.log(`${site}\t\t0`);
      else for (const each of functionsOf(symbol, node)) console.log(`${site}\t${place(each.name ?? each)}`);
    }
  }
  ts.forEachChild(node, printCalls);
}

for (const path of paths) {
  console.log(path);
  printCalls(program.getSourceFile(path));
}
