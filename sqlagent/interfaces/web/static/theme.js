// Not a module, so that it runs before the first paint and a dark page never flashes white.
try {
  if (localStorage["sqlagent.theme"]) document.documentElement.dataset.theme = localStorage["sqlagent.theme"];
} catch {
  // Storage is blocked: follow the system.
}
