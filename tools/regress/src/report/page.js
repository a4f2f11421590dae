for (const wipe of document.querySelectorAll(".wipe")) {
  const [under, over] = wipe.querySelectorAll("img");
  under.src = wipe.parentElement.querySelector(".expected img").src;
  over.src = wipe.parentElement.querySelector(".actual img").src;
  const slider = wipe.querySelector("input");
  slider.addEventListener("input", () => wipe.style.setProperty("--at", `${slider.value}%`));
}

for (const image of document.querySelectorAll("figure:not(.wipe) img")) {
  image.addEventListener("click", () => {
    image.closest(".row").classList.toggle("enlarged");
    image.scrollIntoView({ block: "nearest" });
  });
}
