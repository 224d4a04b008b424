// The course's plugin for JupyterLab, which does three things.
//
// JupyterLab reopens yesterday's tabs, but each at its top. This plugin remembers the selected
// cell of each notebook, beside the layout, and goes back to it. It takes a link to a cell on to
// that cell's heading. And it tells catch_up() where in the notebook it was called.
//
// JupyterLab asks a prebuilt extension for only `init` and `get`, so this one needs no build step.
(() => {
  const KEY = "sparkcourse:bookmarks";
  let shared;

  const load = async (name) => (await Object.values(shared[name])[0].get())();

  // A link can name only a cell, and an exercise's heading may stand a screen below the cell's top.
  function followLinksToHeadings(notebook) {
    const goToCell = notebook.setFragment.bind(notebook);
    notebook.setFragment = async (fragment) => {
      await goToCell(fragment);
      const cell = notebook.activeCell;
      if (fragment !== `#cell-id=${cell?.model.id}`) return;
      const headings = [...cell.node.querySelectorAll("h1, h2, h3")];
      const exercise = headings.find((each) => /^(Exercise|Question) \d/.test(each.textContent));
      (exercise ?? headings[0])?.scrollIntoView();
    };
  }

  // The kernel sees only the saved notebook, which lacks a new cell, and each cell's metadata.
  function tellPlace(_, { notebook, cell }) {
    if (!cell.model.sharedModel.getSource().includes("catch_up(")) return;
    const below = notebook.widgets.slice(notebook.widgets.indexOf(cell) + 1);
    cell.model.setMetadata("sparkcourse_cells_below", below.slice(0, 20).map((c) => c.model.id));
  }

  async function keepBookmarks(notebooks, state) {
    const bookmarks = { ...(await state.fetch(KEY)) };

    async function follow(panel) {
      followLinksToHeadings(panel.content);
      // Asked for at once, so that a link to another cell, which comes later, wins.
      const saved = bookmarks[panel.context.path];
      if (saved) panel.setFragment(`#cell-id=${saved}`);
      await panel.context.ready;
      panel.content.activeCellChanged.connect((_, cell) => {
        if (!cell || panel.isDisposed || !panel.isVisible) return;
        bookmarks[panel.context.path] = cell.model.id;
        state.save(KEY, { ...bookmarks });
      });
    }

    notebooks.forEach(follow);
    notebooks.widgetAdded.connect((_, panel) => follow(panel));
  }

  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.sparkcourse = {
    init(modules) {
      shared = modules;
    },
    async get() {
      const { INotebookTracker, NotebookActions } = await load("@jupyterlab/notebook");
      const { IStateDB } = await load("@jupyterlab/statedb");
      NotebookActions.executionScheduled.connect(tellPlace);
      // Not awaited, because JupyterLab loads its state only once every plugin has started.
      const activate = (_app, notebooks, state) => void keepBookmarks(notebooks, state);
      const plugin = { id: KEY, autoStart: true, requires: [INotebookTracker, IStateDB], activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
