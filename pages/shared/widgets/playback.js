// Requests the next frame of an animation once the current one, data.frame, has been displayed for
// data.durationMs. At most one request is in flight, so a slow browser or server skips no frame.

const POLL_INTERVAL_MS = 50;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function waitForPaint() {
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
}

// A new frame would move a slider that is being dragged, or supersede a request that the user made.
const isBusy = () => document.querySelector('.stApp:active, [data-test-script-state="running"]');

export default async function ({ data, parentElement, setStateValue }) {
  const invocation = (parentElement.latestInvocation = Symbol());
  const isCurrent = () => parentElement.isConnected && parentElement.latestInvocation === invocation;
  if (data.frame === null) return;
  await waitForPaint();
  await sleep(data.durationMs);
  while (isCurrent() && isBusy()) await sleep(POLL_INTERVAL_MS);
  // Sent as a state value, because Streamlit drops a trigger value that arrives during a run.
  // `time` makes each value distinct.
  if (isCurrent()) setStateValue("displayed", { frame: data.frame, time: Date.now() });
}
