// Starts the page, and loads it again if one of its files did not arrive.

import("./app.js").catch((error) => {
  document.getElementById("notice").textContent = "The page did not load. Trying again…";
  setTimeout(() => location.reload(), 3000);
  console.error(error);
});
