import type { Feature } from "../../shell/features";
import { DeliveryScreen } from "./DeliveryScreen";
import "./schedules.css";

export default {
  projectTabs: [{ path: "delivery", title: "Delivery", order: 25, Screen: DeliveryScreen }],
} satisfies Feature;
