export { ThreadGone as default } from "@/components/chat/thread-gone";
