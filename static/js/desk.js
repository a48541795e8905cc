// Ctrl+Enter saves the review from anywhere on the page. A held key must not save the next patient's too.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat || event.target.closest("a")) return;
  event.preventDefault();
  document.querySelector("[data-send-from-keyboard]").requestSubmit();
});
