// A button that edits data is often replaced by another at the same position, as when a row is
// removed. So after a click on one, the rest of a double or triple click is ignored on any target.

let isAfterAction = false;

function dropRepeatedClick(event) {
  if (event.detail <= 1) {
    isAfterAction = !!event.target.closest?.('[class*="st-key-action_"] button, .ps button');
  } else if (isAfterAction) {
    event.stopImmediatePropagation();
    event.preventDefault();
  }
}

addEventListener("click", dropRepeatedClick, true);
