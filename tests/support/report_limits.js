// Lays out each report that the page lists in its data-reports, at the width of a desk and of a phone,
// and replaces the page's text by a line for each: "ok", or the limits that it breaks.
"use strict";

const DESK = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 844 };
const SMALLEST_TEXT = 9; // pixels on the screen, in a figure

/** @param {Document} page @param {string} selector @returns {Element[]} those that no fold hides */
function shown(page, selector) {
    return [...page.querySelectorAll(selector)].filter((element) => !element.closest("details:not([open])"));
}

/** @param {Document} page @returns {string[]} */
function faultsOfWords(page) {
    const answer = [...page.querySelectorAll("#answer > *")].map((part) => part.textContent).join(" ");
    const sentences = answer.match(/[.!?](\s|$)/g)?.length ?? 0;
    const opening = page.createRange();
    opening.selectNodeContents(page.body);
    opening.setEndBefore(page.querySelector("table, figure") ?? page.body);
    const words = opening.toString().trim().split(/\s+/).length;
    const open = shown(page, "figure").length;
    return [
        sentences < 1 || sentences > 3 ? `the answer has ${sentences} sentences` : "",
        words > 120 ? `${words} words come first` : "",
        open > 6 ? `${open} figures are open` : "",
    ];
}

/** @param {Document} page @returns {string[]} */
function faultsOfFirstScreen(page) {
    return ["#answer", "#lead table", "#lead figure"].map((selector) => {
        const bottom = page.querySelector(selector)?.getBoundingClientRect().bottom ?? Infinity;
        return bottom > DESK.height ? `${selector} is not on the first screen` : "";
    });
}

/** @param {HTMLImageElement} image @returns {number} the size on the screen of its usual text */
function textSizeOf(image) {
    const svg = atob(image.currentSrc.split(",")[1]);
    const [width, height] = (svg.match(/viewBox="0 0 (\d+) (\d+)"/) ?? []).slice(1).map(Number);
    const size = Number(svg.match(/font-size="([\d.]+)"/)?.[1]);
    return size * Math.min(image.width / width, image.height / height);
}

/** @param {Document} page @returns {string[]} */
function faultsOfWidth(page) {
    page.querySelectorAll("details").forEach((fold) => (fold.open = true));
    const scrolling = [page.documentElement, ...page.querySelectorAll(".table, pre")].filter(
        (element) => element.scrollWidth > element.clientWidth + 1,
    );
    const illegible = [...page.images].filter((image) => !(textSizeOf(image) >= SMALLEST_TEXT));
    return [
        ...scrolling.map((element) => `"${element.textContent?.trim().slice(0, 20)}" scrolls sideways`),
        ...illegible.map((image) => `${image.closest("figure")?.id} is illegible`),
    ];
}

/** @param {string} report @param {{width: number, height: number}} screen @returns {() => string} */
function layOut(report, screen) {
    const frame = document.createElement("iframe");
    Object.assign(frame, { src: report, ...screen });
    document.body.append(frame);
    return () => {
        const page = /** @type {Document} */ (frame.contentDocument);
        const first = screen === DESK ? [...faultsOfWords(page), ...faultsOfFirstScreen(page)] : [];
        const faults = [...first, ...faultsOfWidth(page)].filter(Boolean);
        return `${report} at ${screen.width}: ${faults.join("; ") || "ok"}`;
    };
}

const verdicts = (document.body.dataset.reports ?? "")
    .split(" ")
    .flatMap((report) => [layOut(report, DESK), layOut(report, PHONE)]);
window.addEventListener("load", () => {
    document.body.textContent = `\n${verdicts.map((verdict) => verdict()).join("\n")}\n`;
});
