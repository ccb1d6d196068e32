import { list } from '../text/fold.ts';
import { lazy } from '../text/memo.ts';

const LOCAL_TOOLS = lazy(
  () =>
    new Set(
      list(`pytest py.test unittest tox nox jest vitest mocha ava playwright cypress rspec phpunit behave ctest bats tsc eslint biome
      prettier ruff black isort mypy pyright pylint flake8 gcc g++ clang cc javac java rustc rustup cargo go gofmt dotnet swift
      xcodebuild mvn mvnw gradle gradlew sbt mix cabal stack zig flutter dart make gmake just rake cmake meson ninja bazel nx turbo
      vite webpack rollup esbuild next nuxt ng nest tsx ts-node nodemon uvicorn gunicorn flask django-admin rails alembic prisma
      coverage pre-commit shellcheck sphinx-build mkdocs hugo jekyll jupyter protoc gdb lldb valgrind strace hg svn jj dvc p4 cvs
      gclient man tldr code subl fd locate mdfind pbcopy xclip wl-copy pandoc pdftotext pdflatex latexmk qpdf convert magick ffmpeg
      exiftool gpg ssh-keygen openssl csvgrep mlr xsv`),
    ),
);

/** Whether a program builds, tests or converts files on this machine, and so acts on no service. */
export function isLocalTool(program: string): boolean {
  return LOCAL_TOOLS().has(program);
}
