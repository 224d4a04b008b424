// The course's plugin for JupyterLab, which does four things.
//
// JupyterLab reopens yesterday's tabs, but each at its top. This plugin remembers the selected
// cell of each notebook, beside the layout, and goes back to it. It takes a link to a cell on to
// that cell's heading. It tells catch_up() where in the notebook it was called. And it saves the
// open files before nbgrader's Assignment List fetches or submits anything.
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

  // Submit copies the files on disk, which may be two minutes behind what the learner sees. Fetch
  // replaces a lesson's notebook, which the server refuses to do while it is open.
  function prepareForTheExchange(app, documents, showErrorMessage) {
    const pathOf = (tab) => documents.contextForWidget(tab)?.path;

    async function isStillOpen(path) {
      const { sessions, workspaces } = app.serviceManager;
      await sessions.refreshRunning();
      const layouts = (await workspaces.list()).values;
      return (
        [...sessions.running()].some((each) => each.path === path && each.kernel?.connections) ||
        layouts.some((layout) => `notebook:${path}` in layout.data)
      );
    }

    async function close(path) {
      [...app.shell.widgets("main")].filter((tab) => pathOf(tab) === path).forEach((t) => t.close());
      for (let tries = 0; tries < 40; tries++) {
        if (!(await isStillOpen(path))) return;
        await new Promise((resume) => setTimeout(resume, 250));
      }
      // The Assignment List would show the server's refusal nowhere.
      showErrorMessage("Fetch", `Close ${path} in your other windows, and press Fetch again.`);
    }

    async function holdBack(click) {
      const lists = ":is(#released_assignments_list, #fetched_assignments_list)";
      const button = click.target.closest?.(`${lists} button`);
      if (!button || !click.isTrusted) return;
      click.stopPropagation();
      const open = [...app.shell.widgets("main")].map((tab) => documents.contextForWidget(tab));
      await Promise.all([...new Set(open)].filter((c) => c?.model.dirty).map((c) => c.save()));
      if (button.closest("#released_assignments_list")) {
        const lesson = button.parentElement.parentElement.querySelector(".item_name").textContent;
        await close(`${lesson}/${lesson}.ipynb`);
      }
      button.click();
    }

    document.addEventListener("click", holdBack, { capture: true });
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
      const { IDocumentManager } = await load("@jupyterlab/docmanager");
      const { showErrorMessage } = await load("@jupyterlab/apputils");
      NotebookActions.executionScheduled.connect(tellPlace);
      function activate(app, notebooks, state, documents) {
        prepareForTheExchange(app, documents, showErrorMessage);
        // Not awaited, because JupyterLab loads its state only once every plugin has started.
        keepBookmarks(notebooks, state);
      }
      const requires = [INotebookTracker, IStateDB, IDocumentManager];
      const plugin = { id: KEY, autoStart: true, requires, activate };
      return () => ({ __esModule: true, default: plugin });
    },
  };
})();
