// Renders HTML from phrasescope.display. Reports clicks on elements with a data-pick attribute, and
// changes to a table's row checkboxes.

const getRowCheckboxes = (root) => [...root.querySelectorAll("[data-tick]")];
const getRowText = (checkbox) => JSON.parse(checkbox.dataset.tick);

function updateCheckboxes(root, isChecked) {
  const headerCheckbox = root.querySelector("th.tick input");
  if (!headerCheckbox) return;
  const checkboxes = getRowCheckboxes(root);
  for (const checkbox of checkboxes) checkbox.checked = isChecked(checkbox);
  const checkedCount = checkboxes.filter((checkbox) => checkbox.checked).length;
  headerCheckbox.checked = checkedCount > 0 && checkedCount === checkboxes.length;
  headerCheckbox.indeterminate = checkedCount > 0 && checkedCount < checkboxes.length;
}

export default function ({ data, parentElement, setStateValue, setTriggerValue }) {
  const root = parentElement.querySelector(".ps");
  if (root.renderedMarkup !== data.markup) {
    const scrollContainer = root.querySelector(".scroll");
    const firstRow = scrollContainer?.querySelector("tbody tr")?.dataset.pick;
    const scrollTop = scrollContainer?.scrollTop;
    const focusIndex = [...root.querySelectorAll(".tick input")].indexOf(document.activeElement);
    root.innerHTML = root.renderedMarkup = data.markup;
    // Restore the scroll position if this is the same list, with another row selected.
    if (firstRow && firstRow === root.querySelector("tbody tr")?.dataset.pick) {
      root.querySelector(".scroll").scrollTop = scrollTop;
    }
    root.querySelectorAll(".tick input")[focusIndex]?.focus({ preventScroll: true });
  }
  // Markup from a script run that began before the latest checkbox change must not revert it.
  if (root.pendingSelection?.time === data.processedSelectionTime) {
    root.pendingSelection = undefined;
  }
  updateCheckboxes(root, (checkbox) =>
    root.pendingSelection?.displayed.includes(getRowText(checkbox))
      ? root.pendingSelection.checked.includes(getRowText(checkbox))
      : checkbox.defaultChecked,
  );
  if (data.scrollRequestCount > root.scrollRequestCount) {
    const { top, bottom } = root.getBoundingClientRect();
    if (top < 0 || top > innerHeight - Math.min(bottom - top, 120)) {
      root.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
  }
  root.scrollRequestCount = data.scrollRequestCount;

  // Sent as a state value, because Streamlit drops a trigger value that arrives during a run.
  root.onchange = ({ target }) => {
    updateCheckboxes(root, (checkbox) => (target.closest("th") ? target : checkbox).checked);
    const checkboxes = getRowCheckboxes(root);
    root.pendingSelection = {
      checked: checkboxes.filter((checkbox) => checkbox.checked).map(getRowText),
      displayed: checkboxes.map(getRowText),
      time: performance.timeOrigin + performance.now(),
    };
    setStateValue("selection", root.pendingSelection);
  };
  root.onclick = ({ target }) => {
    if (target.closest(".tick")) return;
    const pickTarget = target.closest("[data-pick]");
    const isButton = pickTarget?.tagName === "BUTTON";
    if (isButton || (pickTarget && !String(getSelection()).trim())) {
      const column = target.closest("[data-column]")?.dataset.column;
      setTriggerValue("pick", { ...JSON.parse(pickTarget.dataset.pick), column });
    }
  };
  root.onkeydown = (event) => {
    if (event.key === "Enter" && event.target.tagName !== "BUTTON") root.onclick(event);
  };
}
