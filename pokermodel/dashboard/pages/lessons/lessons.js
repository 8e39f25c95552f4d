// Takes the lesson out of the address, and so its banner off the page.
pm.leaveLesson = () => {
  const url = new URL(location);
  url.search = url.search.slice(1).split("&").filter((part) => !part.startsWith("lesson=")).join("&");
  solara.router.push(pm.address(url));
};
