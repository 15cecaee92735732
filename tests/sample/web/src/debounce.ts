/** Delay a callback until its events have stopped for a while. */
export function debounce<T>(callback: (value: T) => void, milliseconds: number) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return (value: T) => {
    clearTimeout(timer);
    timer = setTimeout(() => callback(value), milliseconds);
  };
}
