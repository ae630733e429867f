export const ABOUT = {
  server: { name: "footnote", title: "Footnote", version: "1" },
  instructions:
    "The person's long-term memory and their documents. Use recall before asking them something that they may have said before, and cite a document by its name and page.",
};
