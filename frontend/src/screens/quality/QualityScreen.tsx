import "./quality.css";
import { NotLearnt } from "../../shell/NotLearnt";
import { useParameter } from "../../shell/routing";
import { usePageSet } from "../../shell/scopes";
import { Overview } from "./Overview";
import { Review } from "./Review";

export function QualityScreen() {
  const { pageSet } = usePageSet();
  const [error] = useParameter("error");
  if (!pageSet.has_draft) return <NotLearnt />;
  return error === null ? <Overview /> : <Review />;
}
