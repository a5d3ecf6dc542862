// Prints each call in a Go module with the function that go/types finds for it. calls.py describes the lines.
package main

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var positions = token.NewFileSet()
var standardLibrary = importer.ForCompiler(positions, "source", nil)

// moduleImporter checks the module's own packages from their source. Its dependencies are not fetched.
type moduleImporter struct {
	name, top string
	checked   map[string]*types.Package
}

func (m *moduleImporter) Import(path string) (*types.Package, error) {
	if !strings.HasPrefix(path+"/", m.name+"/") {
		if strings.Contains(strings.Split(path, "/")[0], ".") {
			return nil, fmt.Errorf("%s is not fetched", path)
		}
		return standardLibrary.Import(path)
	}
	if m.checked[path] == nil {
		folder := filepath.Join(m.top, strings.TrimPrefix(path, m.name))
		found, _ := build.ImportDir(folder, 0)
		m.checked[path], _ = m.check(path, folder, found.GoFiles, nil)
	}
	return m.checked[path], nil
}

func (m *moduleImporter) check(path, folder string, names []string, info *types.Info) (*types.Package, []*ast.File) {
	var files []*ast.File
	for _, name := range names {
		if file, err := parser.ParseFile(positions, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	settings := types.Config{Importer: m, Error: func(error) {}}
	checked, _ := settings.Check(path, positions, files, info)
	return checked, files
}

func calledName(callee ast.Expr) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		return calledName(callee.X)
	case *ast.IndexListExpr:
		return calledName(callee.X)
	}
	return nil
}

func printCalls(file *ast.File, info *types.Info) {
	fmt.Println(positions.Position(file.Pos()).Filename)
	ast.Inspect(file, func(node ast.Node) bool {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || calledName(call.Fun) == nil {
			return true
		}
		name := calledName(call.Fun)
		site := positions.Position(name.Pos())
		if info.Uses[name] == nil {
			fmt.Printf("%s\t%d\t%s\t\t0\n", site.Filename, site.Line, name.Name)
		} else if function, isFunction := info.Uses[name].(*types.Func); isFunction && function.Pos().IsValid() {
			target := positions.Position(function.Pos())
			fmt.Printf("%s\t%d\t%s\t%s\t%d\n", site.Filename, site.Line, name.Name, target.Filename, target.Line)
		}
		return true
	})
}

func main() {
	top := os.Args[1]
	manifest, _ := os.ReadFile(filepath.Join(top, "go.mod"))
	name := string(regexp.MustCompile(`(?m)^module\s+(\S+)`).FindSubmatch(manifest)[1])
	module := &moduleImporter{name, top, map[string]*types.Package{}}
	filepath.WalkDir(top, func(folder string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			return nil
		}
		found, _ := build.ImportDir(folder, 0)
		for _, names := range [][]string{append(found.GoFiles, found.TestGoFiles...), found.XTestGoFiles} {
			info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
			_, files := module.check(folder, folder, names, info)
			for _, file := range files {
				printCalls(file, info)
			}
		}
		return nil
	})
}
